<?php
$conf['title'] = 'Garden club';
$conf['license'] = '';
